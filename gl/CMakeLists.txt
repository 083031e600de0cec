if(NOT TARGET glad)
  target_sources(libbillow PRIVATE absent.c)
  return()
endif()

add_library(gl_texts OBJECT)
add_dependencies(gl_texts kernel_texts)
foreach(file ${PROJECT_BINARY_DIR}/glsl/sim.glsl ${PROJECT_BINARY_DIR}/glsl/render.glsl ../glsl/primitives.glsl
             memory.glsl main.glsl)
  cmake_path(GET file STEM name)
  embed(gl_texts bw_glsl_${name} ${file})
endforeach()

target_sources(libbillow PRIVATE context.c dispatch.c egl.c source.c $<TARGET_OBJECTS:gl_texts>)
target_link_libraries(libbillow PRIVATE glad ${CMAKE_DL_LIBS})
