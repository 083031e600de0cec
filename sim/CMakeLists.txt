target_sources(libbillow PRIVATE
  bodies.c chambers.c check.c colliders.c commands.c counter.c devices.c diffusion.c driver.c edit.c emitters.c error.c
  exchange.c fields.c forces.c frame.c geometry.c halo.c initial.c inside.c launch.c layout.c models.c multigrid.c outlook.c plan.c
  pool.c pressure.c profile.c range.c rows.c scene.c sim.c solids.c split.c staging.c step.c tally.c team.c tree.c voxels.c walls.c worker.c)
