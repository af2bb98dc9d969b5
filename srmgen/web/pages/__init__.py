"""The pages of the study app. `create_app` registers the `blueprint` of every module in this package."""
