# Each kind of test is on when its tool is found, so that a plain build needs none of them.
pkg_check_modules(CMOCKA QUIET IMPORTED_TARGET cmocka)
find_program(GLSLANG glslangValidator)

function(add_test_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE libbillow)
endfunction()

if(CMOCKA_FOUND)
  file(GLOB programs CONFIGURE_DEPENDS test_*.c)
  foreach(source ${programs})
    cmake_path(GET source STEM name)
    add_test_program(${name} ${source})
    target_link_libraries(${name} PRIVATE PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
  target_link_options(test_gl_kernels PRIVATE LINKER:--wrap=bw_driver_execute,--wrap=bw_team_launch)
  if(NOT TARGET glad)
    set_tests_properties(test_gl_kernels PROPERTIES DISABLED ON)
  endif()
else()
  message(STATUS "Billow: C tests off (libcmocka-dev brings them)")
endif()

if(GLSLANG)
  add_test_program(write_shaders write_shaders.c)
  add_test(NAME test_glsl COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_glsl.sh $<TARGET_FILE:write_shaders> ${GLSLANG})
  set_tests_properties(test_glsl PROPERTIES LABELS slow)
else()
  message(STATUS "Billow: GLSL test off (glslang-tools brings it)")
endif()

# The back end's host code comes first, so the linker never takes the library's own.
file(GLOB double CONFIGURE_DEPENDS double/*.c)
add_test_program(billow_double ${double} ../cuda/backend.c ../cuda/jobs.c)
target_include_directories(billow_double BEFORE PRIVATE double)
target_link_libraries(billow_double PRIVATE app)
target_link_options(billow_double PRIVATE LINKER:--wrap=bw_driver_execute)

# Tests run side by side, on one thread each unless they ask for more.
set(environment OMP_NUM_THREADS=1 OMP_WAIT_POLICY=passive LP_NUM_THREADS=0 LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt:print_suppressions=0
  BILLOW=$<TARGET_FILE:billow> BILLOW_DOUBLE=$<TARGET_FILE:billow_double> PYTHONDONTWRITEBYTECODE=1)
if(MPI_C_FOUND)
  list(APPEND environment BILLOW_MPIEXEC=${MPIEXEC_EXECUTABLE})
endif()

function(add_pytest name)
  add_test(NAME ${name} COMMAND ${SYSTEM_PYTHON} -m pytest -q -rs -p no:cacheprovider ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS test_*.py)
foreach(suite ${suites})
  cmake_path(GET suite STEM name)
  add_pytest(${name} -m "not gpu" ${suite})
endforeach()
set_tests_properties(test_colliders test_flow test_gallery test_identity test_pressure test_published
  test_robustness test_smoke test_viewer PROPERTIES LABELS slow)
set_tests_properties(test_api test_slabs test_sweep PROPERTIES LABELS threads)
set_tests_properties(test_mpi test_random PROPERTIES PROCESSORS 2)
set_tests_properties(test_mpi PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED.*without MPI")
set_tests_properties(test_viewer PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED.*without the viewer")

add_pytest(test_gpu -m gpu ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(test_gpu PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED.*no CUDA device")

# OpenGL is emulated where there is no GPU, and the longest runs would take minutes there.
foreach(physics fire flow pictures pressure smoke)
  add_pytest(test_${physics}_on_gl -m "not long" ${CMAKE_CURRENT_SOURCE_DIR}/test_${physics}.py)
  set_property(TEST test_${physics}_on_gl APPEND PROPERTY ENVIRONMENT BILLOW_TEST_DEVICES=gl)
  list(APPEND on_gl test_${physics}_on_gl)
endforeach()
if(NOT TARGET glad)
  set_tests_properties(test_gl ${on_gl} PROPERTIES DISABLED ON)
endif()
