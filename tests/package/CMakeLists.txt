# A user's project, built against the installed package by test_package.cmake.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C Fortran)
find_package(cushim 0.1 REQUIRED)
add_executable(from_c ${EXAMPLES}/dot_accumulate.c)
target_link_libraries(from_c PRIVATE cushim::c m)
add_executable(from_fortran ${EXAMPLES}/dot_accumulate.f90)
target_link_libraries(from_fortran PRIVATE cushim::fortran)
