cmake_minimum_required(VERSION 4.4)
project(billow VERSION 0.1.0 DESCRIPTION "3D smoke and fire on GPUs and the CPU" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
endif()
set(BILLOW_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

# Clang builds the fuzzers.
set(oldest_GNU 16)
set(oldest_Clang 22)
if(NOT CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL oldest_${CMAKE_C_COMPILER_ID})
  message(FATAL_ERROR "Billow needs GCC ${oldest_GNU} or later, and ${CMAKE_C_COMPILER} is ${CMAKE_C_COMPILER_VERSION}. "
                      "Name another with CC and CXX, in a new build folder.")
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CUDA_STANDARD 20) # the newest that CUDA 12 has
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Contraction would round differently from one device to the next.
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wshadow;-ffp-contract=off;-fno-math-errno>")
add_compile_definitions(_GNU_SOURCE)
# Some linkers default to a run path that LD_LIBRARY_PATH cannot override.
add_link_options(LINKER:--enable-new-dtags)
if(BILLOW_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-fsanitize=${BILLOW_SANITIZE};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${BILLOW_SANITIZE})
endif()

include(cmake/Cuda.cmake)
include(cmake/Glad.cmake)
include(cmake/Mpi.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# With its inner symbols, for the tests. packaging/ makes the two libraries that users link.
add_library(libbillow STATIC backends.c)
set_target_properties(libbillow PROPERTIES OUTPUT_NAME billow_whole)
target_include_directories(libbillow PUBLIC include PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(libbillow PRIVATE BW_VERSION="${PROJECT_VERSION}")
target_link_libraries(libbillow PUBLIC m Threads::Threads)

add_subdirectory(sim)
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(glsl)
add_subdirectory(gl)
add_subdirectory(vulkan)
add_subdirectory(mpi)
add_subdirectory(render)
add_subdirectory(io)
add_subdirectory(app)
add_subdirectory(render/viewer)
add_subdirectory(packaging)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
