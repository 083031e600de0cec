# Turns MPI on if it is wanted and found. MPI_EXECUTABLE_SUFFIX, such as .mpich, chooses among several.
option(BILLOW_MPI "Run across machines if MPI is found" ON)
if(BILLOW_MPI)
  find_package(MPI 3 QUIET COMPONENTS C)
endif()

if(MPI_C_FOUND)
  message(STATUS "Billow: MPI on (${MPIEXEC_EXECUTABLE})")
else()
  message(STATUS "Billow: MPI off (libmpich-dev or libopenmpi-dev brings it)")
endif()
