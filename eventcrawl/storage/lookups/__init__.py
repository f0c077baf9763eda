"""The cache of geocoders' and film databases' answers, and the coordinates found."""
