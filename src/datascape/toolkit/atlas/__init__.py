"""The atlas: making it, its leaderboard and domains of competence, and test beds picked from it."""
