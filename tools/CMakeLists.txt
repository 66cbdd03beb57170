add_executable(cushim-info info.c self_test.c)
target_link_libraries(cushim-info PRIVATE cushim::c)
file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(cushim-info PROPERTIES INSTALL_RPATH "$ORIGIN/${lib_from_bin}")
