# cushim_static_library(NAME OBJECT_LIBRARIES...) adds NAME_static. Its one object shows only the
# symbols that the shared library exports, so that no internal name meets one of the program's.
function(cushim_static_library name)
  set(objects ${ARGN})
  list(TRANSFORM objects REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
  set(joined ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_custom_command(
    OUTPUT ${joined}
    COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -flto -Wl,--force-group-allocation
            $<$<STREQUAL:${CMAKE_C_COMPILER_ID},GNU>:-flinker-output=nolto-rel> ${objects} -o ${joined}
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${joined}
    DEPENDS ${ARGN} ${objects}
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(${name}_static STATIC ${joined})
  get_target_property(export_name ${name} EXPORT_NAME)
  add_library(cushim::${export_name}_static ALIAS ${name}_static)
  set_target_properties(${name}_static PROPERTIES
    OUTPUT_NAME ${name} EXPORT_NAME ${export_name}_static LINKER_LANGUAGE C)
  get_target_property(includes ${name} INTERFACE_INCLUDE_DIRECTORIES)
  target_include_directories(${name}_static INTERFACE ${includes})
endfunction()
