# Each kind of test is on when its tool is found, so that a plain build needs none of them.
pkg_check_modules(CMOCKA QUIET IMPORTED_TARGET cmocka)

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
    if(NOT name STREQUAL test_shader_kernels)
      add_test(NAME ${name} COMMAND ${name})
    endif()
  endforeach()
  if(CMAKE_CUDA_COMPILER_LOADED)
    target_compile_definitions(test_api PRIVATE BW_TEST_CUDA)
    target_link_libraries(test_api PRIVATE CUDA::cudart_static)
  endif()
  set_tests_properties(test_large PROPERTIES SKIP_RETURN_CODE 77)
  target_link_options(test_shader_kernels PRIVATE LINKER:--wrap=bw_driver_execute,--wrap=bw_team_launch)
else()
  message(STATUS "Billow: C tests off (libcmocka-dev brings them)")
endif()

# The back end's host code comes first, so the linker never takes the library's own.
file(GLOB double CONFIGURE_DEPENDS double/*.c)
add_test_program(billow_double ${double} ../cuda/backend.c ../cuda/jobs.c)
target_include_directories(billow_double BEFORE PRIVATE double)
target_link_libraries(billow_double PRIVATE app)
target_link_options(billow_double PRIVATE LINKER:--wrap=bw_driver_execute)

# Tests run side by side, on one thread each unless they ask for more.
set(environment OMP_NUM_THREADS=1 OMP_WAIT_POLICY=passive LP_NUM_THREADS=0 LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt:print_suppressions=0
  BILLOW_BUILD=${PROJECT_BINARY_DIR} BILLOW=$<TARGET_FILE:billow> BILLOW_DOUBLE=$<TARGET_FILE:billow_double> PYTHONDONTWRITEBYTECODE=1)
if(MPI_C_FOUND)
  list(APPEND environment BILLOW_MPIEXEC=${MPIEXEC_EXECUTABLE})
endif()

function(add_pytest name)
  add_test(NAME ${name} COMMAND ${SYSTEM_PYTHON} -m pytest -q -rs -p no:cacheprovider ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
endfunction()

set(chosen "not gpu")
if(BILLOW_SANITIZE)
  string(APPEND chosen " and not long")
endif()
file(GLOB suites CONFIGURE_DEPENDS test_*.py)
list(FILTER suites EXCLUDE REGEX "/test_(shaders|starved|vulkan).py$")
foreach(suite ${suites})
  cmake_path(GET suite STEM name)
  add_pytest(${name} -m "${chosen}" ${suite})
endforeach()
set_tests_properties(test_colliders test_flow test_gallery test_identity test_install test_pressure test_published
  test_robustness test_shapes test_smoke test_viewer test_walls PROPERTIES LABELS slow)
set_tests_properties(test_api test_slabs test_sweep PROPERTIES LABELS threads)
# The longest start first, so that no core is left idle at the end.
set_tests_properties(test_checkpoints test_identity test_pictures test_random test_slabs test_viewer PROPERTIES COST 50)
set_tests_properties(test_mpi PROPERTIES PROCESSORS 2 COST 200)
set_tests_properties(test_mpi PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED.*without MPI")
set_tests_properties(test_viewer PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED.*without the viewer")

add_pytest(test_gpu -m gpu ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(test_gpu PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED.*no CUDA device")

add_test_program(billow_starved starve.c)
target_link_libraries(billow_starved PRIVATE app)
set_target_properties(billow_starved PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}) # beside the VDB module
foreach(name malloc calloc realloc reallocarray posix_memalign strdup strndup realpath asprintf vasprintf open_memstream newlocale)
  target_link_options(billow_starved PRIVATE LINKER:--wrap=${name})
endforeach()
if(BILLOW_SANITIZE MATCHES address)
  add_pytest(test_starved ${CMAKE_CURRENT_SOURCE_DIR}/test_starved.py)
  set_property(TEST test_starved APPEND PROPERTY ENVIRONMENT BILLOW_STARVED=$<TARGET_FILE:billow_starved>)
  set_tests_properties(test_starved PROPERTIES COST 50)
endif()

# Without libFuzzer they are only compiled.
foreach(name scene options checkpoint)
  if(BILLOW_SANITIZE MATCHES fuzzer)
    add_test_program(fuzz_${name} fuzz/${name}.c)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT fuzz/${name}.c)
  endif()
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(fuzz_${name} PRIVATE app_shared)
endforeach()

# Shaders are emulated where there is no GPU, and the longest runs would take minutes there.
function(add_shader_tests api devices physics_chosen)
  set(names test_shaders_on_${api})
  add_pytest(${names} -m "not gpu" ${CMAKE_CURRENT_SOURCE_DIR}/test_shaders.py)
  if(TARGET test_shader_kernels)
    add_test(NAME test_kernels_on_${api} COMMAND test_shader_kernels ${api})
    set_tests_properties(test_kernels_on_${api} PROPERTIES ENVIRONMENT "${environment}" FAIL_REGULAR_EXPRESSION "Validation " COST 100)
  endif()
  set_property(TEST ${names} APPEND PROPERTY ENVIRONMENT BILLOW_TEST_API=${api})
  set_tests_properties(${names} PROPERTIES COST 50)
  foreach(physics fire flow pressure smoke)
    add_pytest(test_${physics}_on_${api} -m "not long" -k "${physics_chosen}" ${CMAKE_CURRENT_SOURCE_DIR}/test_${physics}.py)
    set_property(TEST test_${physics}_on_${api} APPEND PROPERTY ENVIRONMENT BILLOW_TEST_DEVICES=${devices})
    # The two tests above have every shader validated, and every kind of barrier.
    set_property(TEST test_${physics}_on_${api} APPEND PROPERTY ENVIRONMENT VK_LAYER_ENABLES= VK_LAYER_DISABLES=VK_VALIDATION_FEATURE_DISABLE_SHADERS_EXT)
    set_tests_properties(test_${physics}_on_${api} PROPERTIES COST 50)
  endforeach()
endfunction()

if(TARGET glad)
  # Vulkan runs the same shaders through the slowest of these.
  add_shader_tests(gl gl "not (nothing_leaks or plume_holds or rough_flow or tightest)")
endif()

if(TARGET glad_vulkan)
  add_test_program(billow_faulty_vulkan faulty_vulkan.c)
  target_link_libraries(billow_faulty_vulkan PRIVATE app)
  target_include_directories(billow_faulty_vulkan SYSTEM PRIVATE $<TARGET_PROPERTY:glad_vulkan,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_options(billow_faulty_vulkan PRIVATE LINKER:--wrap=dlsym)
  list(APPEND environment BILLOW_FAULTY_VULKAN=$<TARGET_FILE:billow_faulty_vulkan> VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)
  add_pytest(test_vulkan ${CMAKE_CURRENT_SOURCE_DIR}/test_vulkan.py)
  # Every test runs, but the slowest with fewer of their cases.
  add_shader_tests(vulkan "vulkan:0 vulkan:0,vulkan:0 vulkan:0,cpu"
    "not (any_cell_counts and not periodic or plume_holds and box or rough_flow and 2 or tightest and chambers)")
endif()
