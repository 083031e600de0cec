if(NOT TARGET glad_vulkan)
  target_sources(libbillow PRIVATE absent.c)
  return()
endif()

# A module for each kernel; its variants are specialisations.
add_library(spirv OBJECT ${CMAKE_CURRENT_BINARY_DIR}/spirv.c)
set_target_properties(spirv PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_dependencies(spirv kernel_texts)
set(source "#include <stdint.h>\n")
foreach(set sim render)
  set(list ${PROJECT_SOURCE_DIR}/${set}/kernels/all.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
  file(READ ${list} text)
  string(REGEX MATCHALL "[a-z_]+, [0-9]" kernels "${text}")
  list(TRANSFORM kernels REPLACE ",.*" "")
  list(REMOVE_DUPLICATES kernels)
  foreach(name ${kernels})
    add_custom_command(OUTPUT ${name}.h VERBATIM
      COMMAND ${GLSLANG} --quiet --target-env vulkan1.2 -g0 -S comp -I${PROJECT_SOURCE_DIR} -I${PROJECT_BINARY_DIR}
              "-DSET_${set}" -DKERNEL_BODY=${name}_body -DKERNEL_ARGS=${name}_Args -DKERNEL_FIELDS=${name}_Fields
              --vn bw_spirv_${name} -o ${name}.h ${CMAKE_CURRENT_SOURCE_DIR}/main.glsl
      DEPENDS main.glsl memory.glsl ../glsl/primitives.glsl ${PROJECT_BINARY_DIR}/glsl/${set}.glsl)
    target_sources(spirv PRIVATE ${name}.h)
    string(APPEND source "#include \"${name}.h\"\nconst unsigned bw_spirv_${name}_bytes = sizeof bw_spirv_${name};\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT spirv.c CONTENT "${source}")

target_sources(libbillow PRIVATE adapters.c backend.c dispatch.c memory.c queue.c $<TARGET_OBJECTS:spirv>)
target_link_libraries(libbillow PRIVATE glad_vulkan ${CMAKE_DL_LIBS})
