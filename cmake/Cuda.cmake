# Turns CUDA on if it is wanted and nvcc is found.
option(BILLOW_CUDA "Build the CUDA back end if the Toolkit is found" ON)
if(BILLOW_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()

if(NOT BILLOW_CUDA OR NOT CUDAToolkit_FOUND)
  message(STATUS "Billow: CUDA off (it needs the CUDA Toolkit, 12 or later)")
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # Machine code runs on later chips of its generation; the driver compiles PTX for anything newer.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
    list(APPEND CMAKE_CUDA_ARCHITECTURES 120-real)
  endif()
endif()
if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
enable_language(CUDA)
message(STATUS "Billow: CUDA on (${CUDAToolkit_VERSION}, for ${CMAKE_CUDA_ARCHITECTURES})")
