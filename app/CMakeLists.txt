set(BILLOW_VIEWER_PACKAGES "g++, libglfw3-dev, libimgui-dev and python3-glad" CACHE INTERNAL "")

# What the viewer shares with the program.
add_library(app_shared STATIC app.c interrupt.c job.c options.c settings.c variants.c)
target_link_libraries(app_shared PUBLIC libbillow)

# The starter scenes, for `billow new`.
file(GLOB scenes CONFIGURE_DEPENDS ../scenes/*.lua)
foreach(scene ${scenes})
  cmake_path(GET scene STEM name)
  string(APPEND rows "{\"${name}\", \"${name}.lua\", (const char[]){\n#embed \"${scene}\"\n, 0}},\n")
endforeach()
file(CONFIGURE OUTPUT templates.h CONTENT "${rows}")

# Objects, so that the tests can link the same program against a double of the CUDA runtime.
add_library(app OBJECT bench.c check.c devices.c figures.c main.c new.c problems.c progress.c run.c sweep.c view.c)
target_compile_definitions(app PRIVATE VIEWER_PACKAGES="${BILLOW_VIEWER_PACKAGES}")
target_include_directories(app PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(app PUBLIC app_shared)

add_executable(billow)
target_link_libraries(billow PRIVATE app)
if(TARGET billow-vdb)
  add_dependencies(billow billow-vdb)
endif()
