# Objects, so that the tests can link the same program against a double of the CUDA runtime.
add_library(app OBJECT app.c bench.c check.c devices.c interrupt.c job.c main.c options.c problems.c progress.c run.c)
target_link_libraries(app PUBLIC libbillow)

add_executable(billow)
target_link_libraries(billow PRIVATE app)
