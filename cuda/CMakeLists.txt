if(NOT CMAKE_CUDA_COMPILER_LOADED)
  target_sources(libbillow PRIVATE absent.c)
  return()
endif()

target_sources(libbillow PRIVATE backend.c convoy.cu jobs.c publish.cu)
target_compile_options(libbillow PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-diag-suppress=177;--fmad=false>")
target_link_libraries(libbillow PRIVATE CUDA::cudart_static)

# CUDA's interop header includes OpenGL's. Nothing of OpenGL is linked.
find_path(GL_HEADERS GL/gl.h)
if(GL_HEADERS)
  target_sources(libbillow PRIVATE interop.c)
  target_compile_definitions(libbillow PRIVATE BW_CUDA_INTEROP)
endif()

foreach(set sim render)
  set(target cuda_${set})
  add_library(${target} OBJECT entries.cu)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(${target} PRIVATE
    KERNEL_HEADER="${set}/kernels/all.h" KERNEL_LIST=${set}_KERNELS ENTRY_TABLE=bw_${target})
  # Each set leaves some shared helpers unused (177).
  target_compile_options(${target} PRIVATE -diag-suppress=177 $<IF:$<STREQUAL:${set},sim>,--fmad=false,--use_fast_math>)
  target_sources(libbillow PRIVATE $<TARGET_OBJECTS:${target}>)
endforeach()
