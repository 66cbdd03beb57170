include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/cushim)
set(packages cushim)
install(TARGETS cushim EXPORT cushim)
install(DIRECTORY include/ ${generated}/include/ TYPE INCLUDE)
if(CUSHIM_FORTRAN)
  list(APPEND packages cushim-fortran)
  install(TARGETS cushim_fortran EXPORT cushim)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/modules/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/cushim)
endif()

install(EXPORT cushim NAMESPACE cushim:: FILE cushim-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(cushim-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/cushim-config-version.cmake DESTINATION ${package_dir})

# Paths relative to the .pc file keep the install relocatable.
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(package IN LISTS packages)
  configure_file(cmake/${package}.pc.in ${package}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
