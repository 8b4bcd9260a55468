-- The site that a browser subscribed on. Push services get it as the contact.
ALTER TABLE subscriptions ADD origin text NOT NULL DEFAULT '';
