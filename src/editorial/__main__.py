from editorial.cli import main

raise SystemExit(main())
