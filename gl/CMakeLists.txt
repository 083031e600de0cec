if(NOT TARGET glad)
  target_sources(libbillow PRIVATE absent.c)
  return()
endif()

add_library(gl_texts OBJECT)
set_target_properties(gl_texts PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_dependencies(gl_texts kernel_texts)
foreach(file ${PROJECT_BINARY_DIR}/glsl/sim.glsl ${PROJECT_BINARY_DIR}/glsl/render.glsl ../glsl/primitives.glsl
             memory.glsl main.glsl)
  cmake_path(ABSOLUTE_PATH file)
  cmake_path(GET file STEM name)
  add_custom_command(OUTPUT ${name}.c DEPENDS ${file}
    COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${name}.c -DNAME=bw_glsl_${name}
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  target_sources(gl_texts PRIVATE ${name}.c)
endforeach()

target_sources(libbillow PRIVATE context.c dispatch.c egl.c source.c $<TARGET_OBJECTS:gl_texts>)
target_link_libraries(libbillow PRIVATE glad ${CMAKE_DL_LIBS})
