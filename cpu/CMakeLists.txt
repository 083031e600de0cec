find_package(OpenMP REQUIRED COMPONENTS C)
target_sources(libbillow PRIVATE backend.c)
target_link_libraries(libbillow PRIVATE OpenMP::OpenMP_C)

set(instruction_sets baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND instruction_sets avx2)
endif()

foreach(set sim render)
  foreach(instructions ${instruction_sets})
    set(target cpu_${set}_${instructions})
    add_library(${target} OBJECT entries.c)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
    target_compile_definitions(${target} PRIVATE
      KERNEL_HEADER="${set}/kernels/all.h" KERNEL_LIST=${set}_KERNELS ENTRY_TABLE=bw_${target})
    target_compile_options(${target} PRIVATE -fno-trapping-math -fno-strict-aliasing
      "$<$<STREQUAL:${instructions},avx2>:-mavx2;-mfma>" "$<$<STREQUAL:${set},render>:-ffp-contract=fast>")
    # Instrumented kernels take minutes to compile once everything is inlined.
    if(BILLOW_SANITIZE)
      target_compile_options(${target} PRIVATE "-DFN=static inline")
    endif()
    if(BILLOW_SANITIZE AND instructions STREQUAL baseline AND avx2 IN_LIST instruction_sets)
      target_compile_options(${target} PRIVATE -O0)
    endif()
    # Linting one instruction set covers the renderer's kernels.
    if(target STREQUAL cpu_render_avx2)
      set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
    target_sources(libbillow PRIVATE $<TARGET_OBJECTS:${target}>)
  endforeach()
endforeach()
