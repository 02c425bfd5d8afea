"""The worker's entry point."""

import gc

# Set before the imports, which the default of 700 interrupts with about 300 collections.
gc.set_threshold(20_000)

if __name__ == "__main__":
    from autograder.sandbox.child.worker import main

    main()
