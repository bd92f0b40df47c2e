# Short cuts that do all their own set-up. A plain build needs only CMake: see the README.

JOBS ?= $(shell nproc 2> /dev/null || echo 2)
# Two at a time: several of the tests start threads of their own.
TEST_JOBS ?= 2
DEVICE ?= auto
VENV := "$(CURDIR)/build-venv"
# Without a CUDA toolkit, install-tools puts NVRTC and the CUDA headers in $(VENV)/cuda.
WITH_TOOLS := PATH=$(VENV)/bin:"$$PATH" CUDA_HOME=$${CUDA_HOME:-$(VENV)/cuda}

.PHONY: help demo test test-build sanitize sanitize-address sanitize-thread lint format
.NOTPARALLEL:
MAKEFLAGS += --no-print-directory

help:
	@echo "make demo     build, then run particle-mesh Ewald on the best device (or DEVICE=cpu)"
	@echo "make test     install what the tests need, build with -Werror, run the tests"
	@echo "make sanitize run the random and the threading tests under sanitizers"
	@echo "make lint     run clang-format, clang-tidy, ruff, mypy and shellcheck"
	@echo "make format   rewrite the sources in the project's format"

demo:
	@.ci/install-tools build
	cmake -S . -B build
	cmake --build build --parallel $(JOBS)
	@echo
	@build/examples/ewald $(DEVICE)

test-build:
	@.ci/install-tools test $(VENV)
	$(WITH_TOOLS) cmake -S . -B build-test -DWEFFT_TESTS=ON -DWEFFT_WERROR=ON \
	    -DWEFFT_PYTHON=$(VENV)/bin/python -DWEFFT_ROCM_6=$${ROCM_PATH:-$(VENV)/rocm} \
	    -DWEFFT_PYTHON_TORCH=$(VENV)/$$(test -d $(VENV)/torch && echo torch/)bin/python
	cmake --build build-test --parallel $(JOBS)

# ctest shows the output of failures only, so the reasons for skips are taken from its log.
test: test-build
	cd build-test && $(WITH_TOOLS) ctest --parallel $(TEST_JOBS) --output-on-failure --timeout 600
	@grep -aiE '^skipped|: skipped' build-test/Testing/Temporary/LastTest.log || echo "Nothing was skipped."

sanitize: sanitize-address sanitize-thread

sanitize-address sanitize-thread: sanitize-%:
	@.ci/install-tools test $(VENV)
	$(WITH_TOOLS) cmake -S . -B build-$* -DWEFFT_TESTS=ON -DWEFFT_WERROR=ON -DWEFFT_SANITIZE=$* \
	    -DWEFFT_FORTRAN=OFF -DWEFFT_MPI=OFF
	cmake --build build-$* --parallel $(JOBS) --target sanitized
	cd build-$* && $(WITH_TOOLS) ctest --parallel $(TEST_JOBS) --output-on-failure --timeout 600 \
	    --label-regex sanitized --no-tests=error

# clang-tidy reads the test build's compile commands and generated files.
lint: test-build
	@.ci/install-tools lint $(VENV)
	$(WITH_TOOLS) .ci/lint build-test $(JOBS)

format:
	@.ci/install-tools lint $(VENV)
	git ls-files '*.c' '*.h' '*.cpp' | xargs clang-format -i
	$(VENV)/bin/ruff format --no-cache
