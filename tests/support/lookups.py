"""Synthetic replies in the shapes of the geocoders and TMDB."""

PLACE = {
    "name": "Klub Pod Lipami",
    "street": "Długa",
    "number": "12",
    "city": "Kraków",
    "country": "PL",
    "latitude": 50.06891,
    "longitude": 19.93812,
    "kind": ("amenity", "nightclub"),
}


def place(**changes):
    return PLACE | changes


def nominatim(*places):
    return [
        {
            "lat": str(each["latitude"]),
            "lon": str(each["longitude"]),
            "name": each["name"],
            "category": each["kind"][0],
            "type": each["kind"][1],
            "address": {
                "road": each["street"],
                "house_number": each["number"],
                "city": each["city"],
                "country_code": each["country"].lower(),
            },
        }
        for each in places
    ]


def photon(*places):
    features = [
        {
            "geometry": {"type": "Point", "coordinates": [each["longitude"], each["latitude"]]},
            "properties": {
                "name": each["name"],
                "street": each["street"],
                "housenumber": each["number"],
                "city": each["city"],
                "countrycode": each["country"],
                "osm_key": each["kind"][0],
                "osm_value": each["kind"][1],
            },
        }
        for each in places
    ]
    return {"type": "FeatureCollection", "features": features}


def google_places(*places):
    results = [
        {
            "id": "ChIJsynthetic",
            "displayName": {"text": each["name"]},
            "formattedAddress": f"{each['street']} {each['number']}, 31-146 {each['city']}, Polska",
            "location": {"latitude": each["latitude"], "longitude": each["longitude"]},
        }
        for each in places
    ]
    return {"places": results} if results else {}


REPLIES = {"nominatim": nominatim, "photon": photon, "google_places": google_places}


def film(number, title, year, votes=0, original=None):
    return {
        "id": number,
        "title": title,
        "original_title": original or title,
        "release_date": f"{year}-06-01" if year else "",
        "vote_count": votes,
    }


def tmdb(*films):
    return {"page": 1, "results": list(films)}
