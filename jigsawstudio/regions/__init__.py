"""From a Design to the material that styles divide."""
