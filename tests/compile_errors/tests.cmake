function(compile_error name source right wrong expect)
  add_test(NAME compile_error.${name} COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DSOURCE=${source}
    -DRIGHT=${right} -DWRONG=${wrong} -DEXPECT=${expect} -DCOMPILER=${CMAKE_Fortran_COMPILER}
    -DMODULES=${PROJECT_BINARY_DIR}/modules
    -P ${CMAKE_CURRENT_SOURCE_DIR}/compile_errors/expect_error.cmake)
endfunction()
# gfortran names the dummy argument, and flang points at the actual one.
set(narrow_stream "argument ([^ ]*stream|type).*integer\\(4\\)")
compile_error(main_job ${PROJECT_SOURCE_DIR}/examples/dot_accumulate.f90
  "integer(cuda_stream_kind)" integer ${narrow_stream})
set(calls ${CMAKE_CURRENT_SOURCE_DIR}/compile_errors/calls.f90)
compile_error(stream_create ${calls} "Create(stream)" "Create(narrow)" ${narrow_stream})
compile_error(get_stream ${calls} "(h, stream)" "(h, narrow)" ${narrow_stream})
foreach(transfer 1 2 3 4)
  compile_error(async_${transfer} ${calls} "${transfer}, stream)" "${transfer}, narrow)" ${narrow_stream})
endforeach()
compile_error(single_alpha ${calls} 2.0_real64 2.0 "argument ([^ ]*alpha|type).*real\\(4\\)")
compile_error(single_array ${calls} "_real64, host" "_real64, single" "argument ([^ ]*x|type).*real\\(4\\)")
compile_error(bare_array ${CMAKE_CURRENT_SOURCE_DIR}/compile_errors/statements.f90 "+ .dev.y" "+ y" "operator")
