/* Uses what puyodice.h defines. It is compiled as C and as C++, with and without Python.h. */
#include "puyodice.h"

int chains_under_both_rules(const puyodice_api *api, const puyodice_field *field) {
    const puyodice_rules boj = PUYODICE_BOJ, tsu = PUYODICE_TSU;
#ifdef Py_PYTHON_H
    api = puyodice_import();
#endif
    return api->field_chains(&boj, field) + api->field_chains(&tsu, field);
}
