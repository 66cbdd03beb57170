cushim_test(backend/test_header.cpp LINK cushim)
cushim_test(backend/test_exceptions.c LINK cushim m)
if(CUSHIM_CPU)
  cushim_test(backend/test_device_rules.c LINK cushim_core cushim_cpu ENVIRONMENT CUSHIM_CPU_DEVICES=3)
endif()
if(CUSHIM_CUDA)
  cushim_test(backend/test_sticky_errors.c LINK cushim_core cushim_cuda cushim_routes)
endif()

add_executable(backend.dlopen backend/test_dlopen.c)
add_dependencies(backend.dlopen cushim)
target_compile_definitions(backend.dlopen PRIVATE LIBRARY="$<TARGET_FILE:cushim>")
target_link_libraries(backend.dlopen PRIVATE ${CMAKE_DL_LIBS})
add_test(NAME backend.dlopen COMMAND backend.dlopen)

dies(unknown_backend dot_accumulate_c 1 "cublasCreate: CUSHIM_BACKEND is 'gpu'" total
     CUSHIM_BACKEND=gpu)
dies(missing_gpu dot_accumulate_c 1 "cublasCreate: .*no (CUDA|cuda)" total
     CUSHIM_BACKEND=CUDA CUDA_VISIBLE_DEVICES=-1)
dies(info cushim-info "" "back end +none: CUSHIM_BACKEND is 'gpu'.*FAILED" passed CUSHIM_BACKEND=gpu)
prints(info "cushim +${PROJECT_VERSION}.*back end +(cuda|cpu): .*device 0 .*self-test +passed"
       $<TARGET_FILE:cushim-info>)
set(stream "stream 0x[0-9a-f]+")
prints(trace "cublasSetVectorAsync.n=9, elem_size=8, [^\n]*stream=0x.*cublasDdot.handle=0x[0-9a-f]+, n=9, [^\n]*\ncushim:   ${stream} waits for ${stream}"
       CUSHIM_TRACE=1 $<TARGET_FILE:dot_accumulate_c> 9 1)
