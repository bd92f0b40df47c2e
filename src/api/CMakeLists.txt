target_sources(wefft_objects PRIVATE
  arguments.c constant.c describe.c device.c execute.c layout.c limit_overrides.c measure.c memory.c ops.c
  plan.c request.c stages.c tagged.c validate.c version.c)
