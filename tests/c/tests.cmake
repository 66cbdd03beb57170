cushim_test(c/test_dot_accumulate.c LINK cushim)
cushim_test(c/test_random_programs.c LINK cushim)
cushim_test(c/test_transfers.c LINK cushim)
cushim_test(c/test_mistakes.c LINK cushim ENVIRONMENT CUSHIM_CPU_DEVICES=2)
cushim_test(c/test_ordinary_code.c LINK cushim ENVIRONMENT CUSHIM_CPU_DEVICES=2)
cushim_test(c/test_threads.c LINK cushim ENVIRONMENT CUSHIM_CPU_DEVICES=2)
cushim_test(c/test_copy_threads.c LINK cushim)
cushim_test(c/test_flat_memory.c LINK cushim)
cushim_test(c/test_expressions.c LINK cushim)
cushim_test(c/test_fused.c LINK cushim)
cushim_test(c/test_pool.c LINK cushim)
cushim_test(c/test_groups.c LINK cushim)
also_unified(c.expressions)
also_unified(c.transfers)
also_unified(c.mistakes)
# They read how much memory the whole device has free.
set_tests_properties(c.flat_memory c.pool PROPERTIES RUN_SERIAL ON)

cushim_test(c/test_settings.c LINK cushim ENVIRONMENT CUSHIM_CPU_DEVICES=2)
cushim_test(c/test_memory_kinds.c LINK cushim)
also_unified(c.memory_kinds)
cushim_test(c/test_select_device.c LINK cushim ENVIRONMENT CUSHIM_CPU_DEVICES=3)
target_compile_definitions(c.select_device PRIVATE EXPECTED_VERSION="${PROJECT_VERSION}")
cushim_test(c/test_header.cpp LINK cushim)

add_executable(c.dlopen c/test_dlopen.c)
add_dependencies(c.dlopen cushim)
target_compile_definitions(c.dlopen PRIVATE LIBRARY="$<TARGET_FILE:cushim>")
target_link_libraries(c.dlopen PRIVATE ${CMAKE_DL_LIBS})
add_test(NAME c.dlopen COMMAND c.dlopen)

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
