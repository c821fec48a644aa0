"""A contract for import-linter: a package's private modules are for that package alone."""

from importlinter import Contract, ContractCheck, output


class PrivateModules(Contract):
    def check(self, graph, verbose):
        breaches = [
            f"{importer} -> {module}"
            for module in sorted(graph.modules)
            if "._" in module
            for importer in sorted(graph.find_modules_that_directly_import(module))
            if not f"{importer}.".startswith(module.rpartition("._")[0] + ".")
        ]
        return ContractCheck(kept=not breaches, metadata={"breaches": breaches})

    def render_broken_contract(self, check):
        for breach in check.metadata["breaches"]:
            output.print_error(breach)
