target_sources(libbillow PRIVATE
  bodies.c check.c commands.c counter.c devices.c driver.c edit.c error.c exchange.c fields.c frame.c geometry.c halo.c launch.c layout.c
  multigrid.c plan.c pool.c pressure.c scene.c sim.c split.c staging.c step.c tally.c team.c worker.c)
