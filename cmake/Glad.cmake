# Makes the targets `glad`, for OpenGL 4.3 and EGL, and `glad_vulkan`, if the generator is found. They hold no library,
# only the means to fill a table with its functions at run time.
option(BILLOW_GL "Build the OpenGL back end and the viewer if their libraries are found" ON)
option(BILLOW_VULKAN "Build the Vulkan back end if its tools are found" ON)

# The system's Python is the one that has the distribution's packages.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin)
find_program(GLSLANG glslangValidator)
if(SYSTEM_PYTHON)
  execute_process(COMMAND ${SYSTEM_PYTHON} -c "import glad.plugin" RESULT_VARIABLE glad_missing ERROR_QUIET)
endif()

# The other arguments go to add_custom_command.
function(add_loader target api version extensions)
  set(folder ${PROJECT_BINARY_DIR}/${target})
  add_custom_command(OUTPUT ${folder}/src/${api}.c ${folder}/include/glad/${api}.h ${ARGN}
    COMMAND ${glad} ${folder} --api ${api}${version} --extensions ${extensions} c --mx
    DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  add_library(${target} OBJECT ${folder}/src/${api}.c)
  target_include_directories(${target} SYSTEM PUBLIC ${folder}/include)
  target_compile_options(${target} PRIVATE -w -O0)
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()
set(glad ${SYSTEM_PYTHON} -m glad --reproducible --quiet --out-path)

if(BILLOW_GL AND glad_missing EQUAL 0)
  message(STATUS "Billow: OpenGL on")
  add_loader(glad gl :core=4.3 GL_NVX_gpu_memory_info ${PROJECT_BINARY_DIR}/glad/include/glad/egl.h
    COMMAND ${glad} ${PROJECT_BINARY_DIR}/glad --api egl=1.5
            --extensions EGL_EXT_device_base,EGL_EXT_platform_base,EGL_EXT_platform_device,EGL_KHR_no_config_context c)
else()
  message(STATUS "Billow: OpenGL off (python3-glad brings it)")
endif()

if(BILLOW_VULKAN AND GLSLANG AND glad_missing EQUAL 0)
  message(STATUS "Billow: Vulkan on")
  add_loader(glad_vulkan vulkan =1.2 VK_EXT_memory_budget)
else()
  message(STATUS "Billow: Vulkan off (python3-glad and glslang-tools bring it)")
endif()
