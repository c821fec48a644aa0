from Cython.Build import cythonize
from setuptools import Extension, setup

import puyodice

search = Extension("search", ["search.pyx"], include_dirs=[puyodice.get_include()])
setup(ext_modules=cythonize([search], language_level=3))
