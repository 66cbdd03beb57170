file(GLOB core_sources CONFIGURE_DEPENDS */*.c)
list(FILTER core_sources EXCLUDE REGEX "/(cpu|cuda)/[^/]*$|/choose_backend.c$")
add_library(cushim_core OBJECT ${core_sources} ${generated}/blas_families.c ${generated}/transfers.c
  ${generated}/formula_operations.c)
target_link_libraries(cushim_core PUBLIC cushim_internal)
target_compile_definitions(cushim_core PRIVATE CUSHIM_VERSION="${PROJECT_VERSION}")
add_library(cushim_choice OBJECT backend/choose_backend.c)
target_link_libraries(cushim_choice PUBLIC cushim_internal)
set(parts cushim_core cushim_choice)
set(dependencies m -pthread ${CMAKE_DL_LIBS})

if(CUSHIM_CPU)
  include(${PROJECT_SOURCE_DIR}/cmake/HostBlas.cmake)
  file(GLOB cpu_sources CONFIGURE_DEPENDS cpu/*.c)
  add_library(cushim_cpu OBJECT ${cpu_sources} ${generated}/cpu_blas.c ${generated}/cpu_formula_operations.c)
  target_link_libraries(cushim_cpu PUBLIC cushim_internal)
  target_compile_options(cushim_cpu PRIVATE -fopenmp-simd $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
  set(module ${CMAKE_CURRENT_BINARY_DIR}/host_blas_module.so)
  # The copy has a name that a source file can depend on.
  add_custom_command(OUTPUT ${module} DEPENDS cushim_host_blas
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:cushim_host_blas> ${module})
  set_source_files_properties(cpu/host_blas.c PROPERTIES
    OBJECT_DEPENDS ${module} COMPILE_DEFINITIONS HOST_BLAS_MODULE="${module}" COMPILE_OPTIONS -fno-lto)
  target_compile_definitions(cushim_choice PRIVATE CUSHIM_WITH_CPU)
  list(APPEND parts cushim_cpu)
endif()

if(CUSHIM_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS cuda/*.c cuda/kernels/*.cu cuda/formula/*.c cuda/formula/*.cu)
  add_library(cushim_cuda OBJECT ${cuda_sources} ${generated}/cuda_blas.c ${generated}/embedded_headers.c)
  # Large calls take cushim's routes only on the architecture where they were measured.
  file(GLOB_RECURSE route_sources CONFIGURE_DEPENDS cuda/routes/*.c cuda/routes/*.cu)
  add_library(cushim_routes OBJECT ${route_sources})
  set_target_properties(cushim_routes PROPERTIES CUDA_ARCHITECTURES 90-real)
  foreach(part cushim_cuda cushim_routes)
    target_link_libraries(${part} PUBLIC cushim_internal CUDA::cudart CUDA::cublas)
    target_compile_options(${part} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--threads=0>) # architectures at once
    # Symbols of that kind could not be made local in the static library.
    target_compile_options(${part} PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<CXX_COMPILER_ID:GNU>>:-fno-gnu-unique>)
  endforeach()
  target_compile_definitions(cushim_choice PRIVATE CUSHIM_WITH_CUDA)
  list(APPEND parts cushim_cuda cushim_routes)
  list(APPEND dependencies ${CUDA_cublas_LIBRARY} ${CUDA_cudart_LIBRARY} stdc++)
endif()

add_library(cushim SHARED)
add_library(cushim::c ALIAS cushim)
target_link_libraries(cushim PRIVATE ${parts})
target_include_directories(cushim INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${generated}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# A thread's exit runs code of the library, so the library is never unloaded.
target_link_options(cushim PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
set_target_properties(cushim PROPERTIES
  EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINKER_LANGUAGE C)
# A call crosses many small files, and runs with caches that the driver has just emptied.
set_target_properties(cushim cushim_core PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)

cushim_static_library(cushim ${parts})
target_link_libraries(cushim_static INTERFACE ${dependencies})
set(static_dependencies ${dependencies} PARENT_SCOPE)
