target_sources(libbillow PRIVATE cache.c module.c)
target_link_libraries(libbillow PRIVATE ${CMAKE_DL_LIBS})

# OpenVDB's own CMake module stops the configure when Boost is missing, so its parts are found one by one.
option(BILLOW_VDB "Read and write VDB files if OpenVDB is found" ON)
include(CheckLanguage)
check_language(CXX)
find_path(VDB_INCLUDE_DIR openvdb/openvdb.h)
find_path(VDB_BOOST_DIR boost/any.hpp)
find_library(VDB_LIBRARY openvdb)
find_library(VDB_TBB tbb)
if(NOT (BILLOW_VDB AND CMAKE_CXX_COMPILER AND VDB_INCLUDE_DIR AND VDB_BOOST_DIR AND VDB_LIBRARY AND VDB_TBB))
  message(STATUS "Billow: VDB files off (g++, libopenvdb-dev and libboost-dev bring them)")
  return()
endif()
enable_language(CXX)

# Its symbols must stay visible: OpenVDB's templates share static data with the library.
add_library(billow-vdb MODULE frames.cpp reading.cpp volume.cpp)
set_target_properties(billow-vdb PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  UNITY_BUILD ON)
target_include_directories(billow-vdb PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(billow-vdb SYSTEM PRIVATE ${VDB_INCLUDE_DIR} ${VDB_BOOST_DIR})
target_compile_options(billow-vdb PRIVATE -Wall -Wextra -Wshadow -ffp-contract=off)
target_link_libraries(billow-vdb PRIVATE ${VDB_LIBRARY} ${VDB_TBB})
message(STATUS "Billow: VDB files on (${VDB_LIBRARY})")
