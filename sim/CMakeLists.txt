target_sources(libbillow PRIVATE
  bodies.c devices.c error.c fields.c frame.c halo.c launch.c layout.c multigrid.c plan.c pool.c pressure.c
  scene.c sim.c staging.c step.c tally.c team.c)
