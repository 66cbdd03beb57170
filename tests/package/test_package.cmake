# Installs cushim, moves the install, and builds and runs the main job against it with find_package
# and with pkg-config.
function(must)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${WORK} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${WORK})
file(MAKE_DIRECTORY ${WORK})
must(${CMAKE_COMMAND} --install ${BUILD} --prefix ${WORK}/first)
file(RENAME ${WORK}/first ${WORK}/moved)

must(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR} -B consumer -G ${GENERATOR} -DEXAMPLES=${EXAMPLES}
     -DCMAKE_PREFIX_PATH=${WORK}/moved -DCMAKE_C_COMPILER=${CC} -DCMAKE_Fortran_COMPILER=${FC})
must(${CMAKE_COMMAND} --build consumer)
must(consumer/from_c 100 10)
must(consumer/from_fortran 100 10)

set(ENV{PKG_CONFIG_PATH} ${WORK}/moved/${LIBDIR}/pkgconfig)
must(sh -c "${CC} ${EXAMPLES}/dot_accumulate.c $(pkg-config --cflags --libs cushim) -lm -o c")
must(sh -c "${FC} ${EXAMPLES}/dot_accumulate.f90 $(pkg-config --cflags --libs cushim-fortran) -o f")
must(./c 100 10)
must(./f 100 10)
