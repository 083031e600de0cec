# The shaders' text is always built, so that the tests keep the kernels within GLSL.
add_library(glsl OBJECT)
set_target_properties(glsl PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

function(embed name file)
  add_custom_command(OUTPUT ${name}.c DEPENDS ${file}
    COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${name}.c -DNAME=bw_glsl_${name}
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  target_sources(glsl PRIVATE ${name}.c)
endfunction()

foreach(set sim render)
  set(text ${CMAKE_CURRENT_BINARY_DIR}/${set}.glsl)
  add_custom_command(OUTPUT ${text} DEPFILE ${text}.d VERBATIM
    COMMAND ${CMAKE_C_COMPILER} -E -P -undef -nostdinc -x c -I${PROJECT_SOURCE_DIR} -MD -MF ${text}.d -MQ ${text}
            "-DKERNEL_HEADER=\"${set}/kernels/all.h\"" ${CMAKE_CURRENT_SOURCE_DIR}/kernels.glsl -o ${text})
  embed(${set} ${text})
endforeach()
embed(primitives ${CMAKE_CURRENT_SOURCE_DIR}/primitives.glsl)
embed(main ${CMAKE_CURRENT_SOURCE_DIR}/main.glsl)
target_sources(libbillow PRIVATE source.c $<TARGET_OBJECTS:glsl>)

if(TARGET glad)
  target_sources(libbillow PRIVATE backend.c context.c dispatch.c egl.c)
  target_link_libraries(libbillow PRIVATE glad ${CMAKE_DL_LIBS})
else()
  target_sources(libbillow PRIVATE absent.c)
endif()
