"""What every package needs of Python and the machine: files, threads, arrays and libraries."""
