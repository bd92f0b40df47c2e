# Each drop-in has a folder of tests.
