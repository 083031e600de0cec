# Makes the target `glad`, loaders for OpenGL 4.3 and EGL, if the generator is found. They open the libraries at run
# time, and keep OpenGL's functions in a GladGLContext.
option(BILLOW_GL "Build the OpenGL back end and the viewer if their libraries are found" ON)

# The system's Python is the one that has the distribution's packages.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin)
if(BILLOW_GL AND SYSTEM_PYTHON)
  execute_process(COMMAND ${SYSTEM_PYTHON} -c "import glad.plugin" RESULT_VARIABLE glad_missing ERROR_QUIET)
endif()
if(NOT glad_missing EQUAL 0)
  message(STATUS "Billow: OpenGL off (python3-glad brings it)")
  return()
endif()
message(STATUS "Billow: OpenGL on")

set(glad_folder ${PROJECT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad_folder}/src/gl.c ${glad_folder}/include/glad/gl.h ${glad_folder}/include/glad/egl.h
  COMMAND ${SYSTEM_PYTHON} -m glad --reproducible --quiet --out-path ${glad_folder} --api gl:core=4.3
          --extensions GL_NVX_gpu_memory_info c --mx
  COMMAND ${SYSTEM_PYTHON} -m glad --reproducible --quiet --out-path ${glad_folder} --api egl=1.5
          --extensions EGL_EXT_device_base,EGL_EXT_platform_base,EGL_EXT_platform_device,EGL_KHR_no_config_context c
  DEPENDS ${CMAKE_CURRENT_LIST_FILE}
  COMMENT "Generating the OpenGL loader")
add_library(glad STATIC ${glad_folder}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad_folder}/include)
target_compile_options(glad PRIVATE -w)
set_target_properties(glad PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
