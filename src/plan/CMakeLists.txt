target_sources(wefft_objects PRIVATE
  describe.c job.c layout.c leg.c line.c pass.c planner.c search.c sites.c split.c tables.c)
