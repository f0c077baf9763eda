from eventcrawl.cli import main

main()
