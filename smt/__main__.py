from smt.cli import main

main()
