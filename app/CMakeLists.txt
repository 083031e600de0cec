add_executable(billow app.c bench.c check.c devices.c interrupt.c job.c main.c options.c problems.c progress.c run.c)
target_link_libraries(billow PRIVATE libbillow)
