target_sources(wefft_objects PRIVATE
  arguments.c describe.c device.c execute.c layout.c limit_overrides.c memory.c plan.c tagged.c
  validate.c version.c)
