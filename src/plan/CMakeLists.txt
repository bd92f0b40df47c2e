target_sources(wefft_objects PRIVATE
  describe.c layout.c leg.c line.c pass.c planner.c search.c split.c tables.c)
