cmake_minimum_required(VERSION 3.22)
project(billow VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
endif()
set(BILLOW_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Contraction would round differently from one device to the next.
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wshadow;-ffp-contract=off;-fno-math-errno>")
add_compile_definitions(_GNU_SOURCE)
if(BILLOW_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-fsanitize=${BILLOW_SANITIZE};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${BILLOW_SANITIZE})
endif()

include(cmake/Cuda.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_library(libbillow STATIC)
set_target_properties(libbillow PROPERTIES OUTPUT_NAME billow)
target_include_directories(libbillow PUBLIC include PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(libbillow PRIVATE BW_VERSION="${PROJECT_VERSION}")
target_link_libraries(libbillow PUBLIC m Threads::Threads)

add_subdirectory(sim)
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(render)
add_subdirectory(io)
add_subdirectory(app)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
