"""The assignments that ship with kernelgrade."""
