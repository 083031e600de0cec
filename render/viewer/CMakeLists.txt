include(CheckLanguage)
check_language(CXX)
pkg_check_modules(GLFW QUIET IMPORTED_TARGET glfw3>=3.3)
pkg_check_modules(IMGUI QUIET IMPORTED_TARGET imgui)
# Distributions ship Dear ImGui's glue for GLFW and OpenGL as source, each in a place of its own.
find_path(IMGUI_GLUE imgui_impl_glfw.cpp
          PATHS ${IMGUI_INCLUDE_DIRS} /usr/share/doc/libimgui-dev /usr/share/imgui /usr/src/imgui
          PATH_SUFFIXES backends examples/backends examples)
if(NOT (TARGET glad AND CMAKE_CXX_COMPILER AND GLFW_FOUND AND IMGUI_FOUND AND IMGUI_GLUE))
  message(STATUS "Billow: viewer off (${BILLOW_VIEWER_PACKAGES} bring it)")
  return()
endif()
enable_language(CXX)

add_library(imgui_glue STATIC ${IMGUI_GLUE}/imgui_impl_glfw.cpp ${IMGUI_GLUE}/imgui_impl_opengl3.cpp)
list(TRANSFORM IMGUI_INCLUDE_DIRS APPEND /backends OUTPUT_VARIABLE glue_headers)
target_include_directories(imgui_glue SYSTEM PUBLIC ${glue_headers} ${IMGUI_GLUE})
target_compile_definitions(imgui_glue PUBLIC GLFW_INCLUDE_NONE)
target_link_libraries(imgui_glue PUBLIC PkgConfig::IMGUI PkgConfig::GLFW ${CMAKE_DL_LIBS})
set_target_properties(imgui_glue PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(billow-view
               bars.c capture.c controls.c engine.c files.c keys.c lens.c link.c main.c objects.c overlays.c panels.c
               pictures.c report.c source.c stats.c tuning.c ui.cpp viewer.c viewport.c window.c)
target_include_directories(billow-view PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(billow-view PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow>")
target_link_libraries(billow-view PRIVATE app_shared imgui_glue)
target_include_directories(billow-view SYSTEM PRIVATE $<TARGET_PROPERTY:glad,INTERFACE_INCLUDE_DIRECTORIES>)
add_dependencies(billow billow-view)

find_path(ROBOTO Roboto-Medium.ttf PATHS /usr/share/fonts
          PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF truetype/roboto/hinted TTF google-roboto)
if(ROBOTO)
  target_compile_definitions(billow-view PRIVATE HAS_ROBOTO)
  target_compile_options(billow-view PRIVATE --embed-dir=${ROBOTO})
  message(STATUS "Billow: viewer on (Dear ImGui ${IMGUI_VERSION}, Roboto)")
else()
  message(STATUS "Billow: viewer on (Dear ImGui ${IMGUI_VERSION}; fonts-roboto-unhinted brings a better font)")
endif()
