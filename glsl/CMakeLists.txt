target_sources(libbillow PRIVATE device.c kernels.c)

foreach(set sim render)
  set(text ${CMAKE_CURRENT_BINARY_DIR}/${set}.glsl)
  add_custom_command(OUTPUT ${text} DEPFILE ${text}.d VERBATIM
    COMMAND ${CMAKE_C_COMPILER} -E -P -undef -nostdinc -x c -I${PROJECT_SOURCE_DIR} -MD -MF ${text}.d -MQ ${text}
            "-DKERNEL_HEADER=\"${set}/kernels/all.h\"" ${CMAKE_CURRENT_SOURCE_DIR}/kernels.glsl -o ${text})
  list(APPEND texts ${text})
endforeach()
add_custom_target(kernel_texts DEPENDS ${texts})
