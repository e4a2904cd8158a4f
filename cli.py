"""Run Etch's command line from a checkout: python cli.py play etchinstone"""

from etchdsl.commands import main

if __name__ == "__main__":
    main()
